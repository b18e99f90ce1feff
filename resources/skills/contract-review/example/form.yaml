contract: Cleaning agreement.pdf
your_side: The Customer
