"""Rankings, agreement, audits, resampling, targets and forecasts, as numbers. `results` turns them into text."""
