"""What each page shows, as data for the player. The app and offline reports show the same."""
