// A page that was opened as a file cannot fetch itself. It loads itself in a hidden frame instead, which posts its timestamp.
// A final page has an empty timestamp. It answers a live page's probe, but does not poll.
{
  const POLL_INTERVAL_MS = 2000;
  const PROBE_NAME = "heptascore-probe";
  const timestamp = document.currentScript.dataset.timestamp;

  // A server compares modification times in whole seconds, so it can confirm a cached page that is out of date.
  function createUncachedUrl() {
    const url = new URL(location);
    url.searchParams.set("t", Date.now());
    return url;
  }

  if (window.name === PROBE_NAME) {
    parent.postMessage({ timestamp }, "*");
    window.stop();
  } else if (timestamp) {
    const probe = Object.assign(document.createElement("iframe"), { name: PROBE_NAME, hidden: true });
    addEventListener("message", ({ source, data }) => {
      if (source !== probe.contentWindow || data.timestamp === timestamp) return;
      history.scrollRestoration = "manual";
      saveViewState();
      if (location.protocol !== "file:") history.replaceState(history.state, "", createUncachedUrl());
      location.reload();
    });
    setInterval(() => {
      if (document.hidden || document.readyState === "loading") return;
      // Inserting the frame again, unlike navigating it, adds no history entry.
      probe.remove();
      probe.src = createUncachedUrl();
      document.body.append(probe);
    }, POLL_INTERVAL_MS);
  }
}
