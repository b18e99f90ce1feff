table: Sales.csv
focus: How revenue developed, and which regions and products earn it
