"""What users take away: tables, scripts, offline reports and exercise sheets."""
