name: Report from table
description: Turn a spreadsheet or CSV file, such as a quarter's sales, into a Word or PDF report with charts. Every figure is calculated from your rows, never estimated.
tags: [spreadsheets, report, charts]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: table
          type: file
          description: A CSV or Excel file.
        - name: format
          type: string
          options: [Word, PDF]
          default: Word
        - name: focus
          type: string
          description: What the reader wants to know.
          default: A general overview
  - id: look
    type: skill
    name: Look at the table
    config:
      skill: look.js
      args:
        path: '{{ table }}'
      outputs:
        - { name: shape, type: dict }
  - id: plan
    type: llm
    name: Plan the report
    config:
      tools: none
      prompt: |
        Plan a short report on the table {{ table }}. The reader wants: {{ focus }}.

        <columns>
        {{ shape.outline }}
        </columns>

        Give a title, in the language of the columns, and 2 to 5 different charts.
        Each chart groups the rows by one column, and works out one column of numbers for each group. Start with a chart by date, if there is a date column.
        Copy each column's name exactly.
      outputs:
        - { name: title, type: string }
        - name: charts
          type: list
          fields:
            - { name: group_by, type: string, description: A column of dates or of groups }
            - { name: calculation, type: string, options: [total, average, count] }
            - { name: column, type: string, required: false, description: A column of numbers. Not needed for count }
  - id: calculate
    type: skill
    name: Calculate and draw
    config:
      skill: calculate.js
      args:
        shape: '{{ shape }}'
        charts: '{{ charts }}'
      outputs:
        - { name: figures, type: string }
        - { name: report, type: dict }
  - id: points
    type: llm
    name: Find the main points
    config:
      tools: none
      prompt: |
        <figures>
        {{ figures }}
        </figures>

        Write the 3 or 4 main points of these figures, one sentence each, in the language of the figures. The reader wants: {{ focus }}.
        Use only numbers that are written above, exactly as they are written. Do not calculate, round or guess at causes.
      outputs:
        - name: points
          type: list
          fields:
            - { name: sentence, type: string }
  - id: write
    type: skill
    name: Write the report
    config:
      skill: write.js
      args:
        title: '{{ title }}'
        points: '{{ points }}'
        figures: '{{ figures }}'
        report: '{{ report }}'
        format: '{{ format }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Write-the-report-output }}'
edges:
  - { source: start, target: look }
  - { source: look, target: plan }
  - { source: plan, target: calculate }
  - { source: calculate, target: points }
  - { source: points, target: write }
  - { source: write, target: end }
