"""A lecturer's private homework: reading it, handing it out, and marking with its hidden examiners."""
