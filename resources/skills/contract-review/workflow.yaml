name: Contract review
description: Read a contract from five angles at once, and list what to question before you sign. Each point quotes the contract, and each quotation is checked against it. It is a first reading, not legal advice.
tags: [legal, contracts, review]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: contract
          type: file
          description: A PDF, a Word document or a scan.
        - name: your_side
          type: string
          description: Such as the customer, the supplier or the tenant.
          default: The party that is asked to sign
  - id: read
    type: skill
    name: Read the contract
    config:
      skill: read.js
      args:
        path: '{{ contract }}'
      outputs:
        - { name: readings, type: list }
  - id: each
    type: for
    name: Each angle
    config:
      list_source: readings
      parallel: 5
      collect: [item.angle, item.part, findings]
      body:
        nodes:
          - id: review
            type: llm
            name: Review
            config:
              tools: none
              prompt: |
                <contract>
                {{ item.text }}
                </contract>

                You review this contract for: {{ your_side }}. Look only at {{ item.focus }}.
                List the terms on that subject that are unfavourable, unusual or unclear for that side. If there are none, give an empty list.
                For each, copy the sentence from the contract word for word. Write in the language of the contract.
              outputs:
                - name: findings
                  type: list
                  fields:
                    - { name: quote, type: string, description: 'One sentence of the contract, word for word' }
                    - { name: concern, type: string, description: 'Why it matters, in one plain sentence' }
                    - { name: ask_for, type: string, description: The change to ask for }
                    - { name: risk, type: string, options: [high, medium, low] }
        edges: []
  - id: check
    type: skill
    name: Check the quotations
    config:
      skill: check.js
      args:
        path: '{{ contract }}'
        reviews: '{{ Each-angle-output }}'
      outputs:
        - { name: all-findings, type: list }
        - { name: misquoted, type: list }
  - id: mend
    type: for
    name: Each misquotation
    config:
      list_source: misquoted
      parallel: 5
      on_failure: continue
      collect: [item.number, passage]
      body:
        nodes:
          - id: requote
            type: llm
            name: Find the real words
            config:
              tools: none
              prompt: |
                <contract>
                {{ item.text }}
                </contract>

                <misquoted>
                {{ item.quote }}
                </misquoted>

                Those words are not in the contract. Copy, word for word, the one sentence of the contract that says the same. If no sentence says it, leave `passage` out.
              outputs:
                - { name: passage, type: string, required: false }
        edges: []
  - id: write
    type: skill
    name: Write the review
    config:
      skill: write.js
      args:
        path: '{{ contract }}'
        side: '{{ your_side }}'
        findings: '{{ all-findings }}'
        mended: '{{ Each-misquotation-output }}'
        failed: '{{ Each-angle-failed }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Write-the-review-output }}'
edges:
  - { source: start, target: read }
  - { source: read, target: each }
  - { source: each, target: check }
  - { source: check, target: mend }
  - { source: mend, target: write }
  - { source: write, target: end }
