# Where chats are kept.
tracker_store:
    type: SQL
    dialect: sqlite  # For now.
    db: ${DINER_DB}
