<?php
// Lists the orders of one customer.
require __DIR__ . '/../src/database.php';

$customer = $_GET['customer'];
$orders = connect()->query("SELECT * FROM orders WHERE customer = '$customer'");

echo '<h1>Orders of ' . $customer . '</h1>';
foreach ($orders as $order) {
    echo '<p>' . htmlspecialchars($order['item']) . '</p>';
}
