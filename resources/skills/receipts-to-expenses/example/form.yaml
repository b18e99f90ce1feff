receipts: March receipts
