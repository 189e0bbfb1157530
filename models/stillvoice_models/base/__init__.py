"""What every part needs: errors, progress, safe storage, threads and child processes."""
