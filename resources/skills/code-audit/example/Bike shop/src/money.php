<?php
// 1250 becomes £12.50.
function pounds(int $pence): string
{
    return '£' . number_format($pence / 100, 2);
}
