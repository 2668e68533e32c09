"""Languages, encoders, tokenization and spelling correction. Language data is in en/ and zh/."""
