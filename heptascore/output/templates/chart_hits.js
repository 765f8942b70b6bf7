const MAX_HIT_DISTANCE_PX = 24;

function measureSegmentDistance(point, start, end) {
  const deltaX = end.x - start.x;
  const deltaY = end.y - start.y;
  const squaredLength = deltaX ** 2 + deltaY ** 2;
  const projection = (point.x - start.x) * deltaX + (point.y - start.y) * deltaY;
  const fraction = squaredLength && Math.min(Math.max(projection / squaredLength, 0), 1);
  return Math.hypot(start.x + fraction * deltaX - point.x, start.y + fraction * deltaY - point.y);
}

// Return the dot, line or label of `svg` that is nearest to `point`, in viewport coordinates, if any is in range.
function findNearestRegion(svg, point) {
  const matrix = svg.getScreenCTM();
  let nearestRegion;
  let minDistance = MAX_HIT_DISTANCE_PX;
  for (const region of queryAll("polyline[data-who]", svg)) {
    const vertices = Array.from(region.points, (vertex) => vertex.matrixTransform(matrix));
    const distances = vertices.slice(1).map((end, index) => measureSegmentDistance(point, vertices[index], end));
    const distance = Math.min(...distances);
    if (distance < minDistance) {
      nearestRegion = region;
      minDistance = distance;
    }
  }
  return nearestRegion;
}
