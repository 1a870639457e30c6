"""The app in which people check and correct names. `decisions` keeps and applies what they say."""
