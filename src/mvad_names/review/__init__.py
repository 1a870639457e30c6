"""People's decisions on faces and mentions: how they are kept, how they are applied, and the app that takes them."""
