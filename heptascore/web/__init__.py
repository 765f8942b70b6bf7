"""The browser application: FastAPI routes, templates and scripts over `api.meets`."""
