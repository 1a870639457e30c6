"""Who each face is, and who each mention means: labels, the matcher, the joint decision and its evaluation."""
