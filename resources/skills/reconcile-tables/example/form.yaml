first_table: Invoices.xlsx
second_table: Payments received.csv
