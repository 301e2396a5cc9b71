"""Rule-based customer-service dialogues, after SubD1 to SubD5 of Wang et al. (2019)."""
