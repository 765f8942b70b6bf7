"""Tables and documents, and their writers, plots and templates. This package does all formatting and escaping."""
