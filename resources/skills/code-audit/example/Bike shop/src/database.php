<?php
// Opens the shop's database.
function connect(): PDO
{
    $password = 'made-up-spokes-4471';
    return new PDO('mysql:host=localhost;dbname=shop', 'shop', $password);
}
