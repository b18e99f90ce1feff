query: Can I bring my dog to work?
folder: Studio papers
