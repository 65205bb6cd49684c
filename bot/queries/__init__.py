"""Every read, already filtered for whoever is looking. No Discord, and no markup."""
