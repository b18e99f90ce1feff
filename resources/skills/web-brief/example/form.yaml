topic_or_addresses: What changes this spring for a café on Quay Street?
saved_pages: Saved pages
