"""One question over several hands, auctions, rules, scores, tables or facts."""
