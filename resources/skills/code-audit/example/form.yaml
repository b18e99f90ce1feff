folder: Bike shop
