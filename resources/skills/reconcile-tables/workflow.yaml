name: Reconcile tables
description: Compare two spreadsheets or CSV files row by row, such as your invoices and the payments received. Lists what matches, what differs, what is in only one, and what appears twice.
tags: [finance, spreadsheets, compare]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: first_table
          type: file
          description: A CSV or Excel file.
        - name: second_table
          type: file
          description: Its columns may have other names.
        - name: match_on
          type: string
          description: Such as Invoice number.
          default: The column that identifies a row
        - name: tolerance
          type: float
          description: Amounts that differ by no more than this count as equal.
          default: 0
  - id: look
    type: skill
    name: Look at the tables
    config:
      skill: look.js
      args:
        first: '{{ first_table }}'
        second: '{{ second_table }}'
      outputs:
        - { name: tables, type: list }
  - id: pair
    type: llm
    name: Pair the columns
    config:
      tools: none
      prompt: |
        Two tables are to be compared row by row. These are their columns, with the first values.

        <first>
        {{ tables[0].outline }}
        </first>

        <second>
        {{ tables[1].outline }}
        </second>

        In `keys`, give the pair of columns that tells which rows belong together. Match on: {{ match_on }}. Give several pairs only if one is not enough.
        In `values`, give the other pairs of columns that should hold the same value, such as amounts. Leave out columns that mean different things.
        Copy each column's name exactly.
      outputs:
        - name: keys
          type: list
          fields:
            - { name: first, type: string, description: A column of the first table }
            - { name: second, type: string, description: A column of the second table }
        - name: values
          type: list
          fields:
            - { name: first, type: string, description: A column of the first table }
            - { name: second, type: string, description: A column of the second table }
  - id: compare
    type: skill
    name: Compare every row
    config:
      skill: compare.js
      args:
        tables: '{{ tables }}'
        keys: '{{ keys }}'
        values: '{{ values }}'
        match_on: '{{ match_on }}'
        tolerance: '{{ tolerance }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Compare-every-row-output }}'
edges:
  - { source: start, target: look }
  - { source: look, target: pair }
  - { source: pair, target: compare }
  - { source: compare, target: end }
