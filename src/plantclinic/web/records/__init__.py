"""The history of consultations, the clinic's records, confirming, and the dashboard."""
