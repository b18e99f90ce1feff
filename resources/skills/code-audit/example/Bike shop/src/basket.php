<?php
// The price of everything in the basket, in pence.
function total(array $items): int
{
    $sum = 0;
    for ($i = 1; $i < count($items); $i++) {
        $sum += $items[$i]['pence'] * $items[$i]['quantity'];
    }
    return $sum;
}
