name: Receipts to expenses
description: Turn a folder of receipt photos, PDF invoices and bank exports into an expense workbook, with totals by category and currency. Likely duplicates and anything doubtful are listed for you to check.
tags: [finance, expenses, invoices]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: receipts
          type: folder
          description: Photos, PDFs and bank exports (CSV or Excel).
        - name: categories
          type: string
          description: Your own, with commas between them.
          default: Travel, Lodging, Meals, Office, Software, Utilities, Fees, Other
  - id: sort
    type: skill
    name: Sort the files
    config:
      skill: sort.js
      args:
        files: '{{ receipts }}'
      outputs:
        - { name: sources, type: list }
  - id: each
    type: for
    name: Each file
    config:
      list_source: sources
      parallel: 4
      on_failure: continue
      collect: [item, payments, columns]
      body:
        nodes:
          - id: is-table
            type: if
            name: Is it a bank export
            config:
              conditions:
                - { variable: item.kind, operator: equals, value: table }
          - id: read
            type: llm
            name: Read the receipt
            config:
              tools: none
              retries: 2
              files: [item.path]
              prompt: |
                List each receipt or invoice in this file. There is usually one. If there is none, give an empty list.
                Copy what is printed. Leave out a field that you cannot read, and never guess.
                The categories are: {{ categories }}.
              outputs:
                - name: payments
                  type: list
                  fields:
                    - { name: seller, type: string, description: The business that was paid }
                    - { name: date, type: string, required: false, description: The date as YYYY-MM-DD }
                    - {
                        name: total,
                        type: float,
                        required: false,
                        description: 'The final amount, with tax and tip. Negative for a refund',
                      }
                    - {
                        name: currency,
                        type: string,
                        required: false,
                        description: 'Three letters, such as USD, EUR or CNY',
                      }
                    - { name: category, type: string, description: One of the categories }
                    - { name: number, type: string, required: false, description: The receipt or invoice number }
          - id: find
            type: llm
            name: Find the columns
            config:
              tools: none
              prompt: |
                These are the first rows of a bank or card export:

                <table>
                {{ item.sample }}
                </table>

                Say which column holds what. Copy each column's name exactly.
              outputs:
                - { name: date_column, type: string, description: The column with the date }
                - { name: payee_column, type: string, description: The column that says who was paid }
                - { name: amount_column, type: string, description: 'The column with the money spent, not the balance' }
                - {
                    name: spending_sign,
                    type: string,
                    options: [negative, positive],
                    description: How that column shows a purchase,
                  }
          - id: check
            type: code
            name: Check the columns
            config:
              language: javascript
              repeatable: true
              inputs:
                - { name: table, type: dict, source: item.table }
                - { name: date, type: string, source: date_column }
                - { name: payee, type: string, source: payee_column }
                - { name: amount, type: string, source: amount_column }
                - { name: sign, type: string, source: spending_sign }
              outputs:
                - { name: columns, type: dict }
              code: |
                function main({ table, date, payee, amount, sign }) {
                  function find(wanted, type) {
                    const fits = (column) => column.type === type;
                    const index = table.columns.findIndex((column) => column.name.toLowerCase() === wanted.trim().toLowerCase());
                    if (index >= 0 && (fits(table.columns[index]) || !table.columns.some(fits))) return index;
                    const names = table.columns.filter(fits).map((column) => column.name);
                    throw new Error(`"${wanted}" is not a ${type} column. Those are: ${names.join(', ') || 'none'}.`);
                  }
                  return { columns: { date: find(date, 'date'), payee: find(payee, 'text'), amount: find(amount, 'number'), sign } };
                }
        edges:
          - { source: is-table, target: find, source_handle: if }
          - { source: is-table, target: read, source_handle: else }
          - { source: find, target: check }
  - id: gather
    type: skill
    name: Check the amounts
    config:
      skill: gather.js
      args:
        read: '{{ Each-file-output }}'
        failed: '{{ Each-file-failed }}'
      outputs:
        - { name: ledger, type: dict }
        - { name: batches, type: list }
  - id: batches
    type: for
    name: Bank payees
    config:
      list_source: batches
      parallel: 4
      on_failure: continue
      collect: [item, chosen]
      body:
        nodes:
          - id: choose
            type: llm
            name: Choose categories
            config:
              tools: none
              prompt: |
                Give each of these payees from a bank statement one of the categories: {{ categories }}.

                <payees>
                {{ item.list }}
                </payees>
              outputs:
                - name: chosen
                  type: list
                  fields:
                    - { name: number, type: int, description: The payee's number in the list }
                    - { name: category, type: string }
        edges: []
  - id: write
    type: skill
    name: Write the workbook
    config:
      skill: write.js
      args:
        ledger: '{{ ledger }}'
        chosen: '{{ Bank-payees-output }}'
        categories: '{{ categories }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Write-the-workbook-output }}'
edges:
  - { source: start, target: sort }
  - { source: sort, target: each }
  - { source: each, target: gather }
  - { source: gather, target: batches }
  - { source: batches, target: write }
  - { source: write, target: end }
