"""What both games share: photos, quality, stillness, the empty table and its light, hands."""
