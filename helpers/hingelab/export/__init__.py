"""The fourth stage: grades -> a CSV file or a platform's sheet, and feedback -> a zip to upload."""
