"""`method: paper`: Poudel's joint-vote forest."""
