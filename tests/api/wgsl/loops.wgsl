fn shapes(n: u32) -> u32 {
    var total = 0u;
    for (var i = 0u; i < n; i++) { total += i; }
    while total > 9 { total /= 2; }
    loop {
        if total > n { break; }
        continuing { total += 2; }
    }
    loop {
        total--;
        continuing { break if total < n; }
    }
    loop {
        let next = total + 1;
        if next % 2 == 0 { continue; }
        total += 2;

        continuing {
            // Even after `continue`.
            total += next;
            break if next > n;
        }
    }
    switch total {
        case 0, default: { total = 1; }
        case 1: {
            let twice = n * 2;
            return twice;
        }
    }
    return total;
}
