"""What the clinic's cases add up to: problems by week, crop and district, rises, and unlawful advice."""
