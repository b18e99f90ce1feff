name: Meeting notes
description: Turn rough notes or a transcript into minutes in Word, with the decisions, the actions with their owners and dates, and the open questions.
tags: [meetings, minutes, summary]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: notes
          type: file
          required: false
          description: A document, a transcript or a photo of typed notes.
        - name: pasted_notes
          type: list
          required: false
          description: If you have no file.
  - id: read
    type: skill
    name: Read the notes
    config:
      skill: read.js
      args:
        path: '{{ notes }}'
        pasted: '{{ pasted_notes }}'
      outputs:
        - { name: parts, type: list }
        - { name: remarks, type: list }
  - id: each
    type: for
    name: Each part
    config:
      list_source: parts
      parallel: 4
      collect: [item.label, gist, decisions, actions, questions]
      body:
        nodes:
          - id: extract
            type: llm
            name: Find decisions and actions
            config:
              tools: none
              prompt: |
                <notes>
                {{ item.text }}
                </notes>

                From these meeting notes, list every decision, every action and every open question. Write in the language of the notes.
                A decision is something that was agreed. An action is something that someone is to do. An idea that was dropped is neither.
                Copy each action's owner and date word for word from the notes. If the notes give none, leave the field out.
              outputs:
                - { name: gist, type: string, description: 'What was discussed, in one or two sentences' }
                - name: decisions
                  type: list
                  fields:
                    - { name: decision, type: string }
                - name: actions
                  type: list
                  fields:
                    - { name: task, type: string }
                    - { name: owner, type: string, required: false }
                    - { name: due, type: string, required: false }
                - name: questions
                  type: list
                  fields:
                    - { name: question, type: string }
        edges: []
  - id: gists
    type: code
    name: Join the parts
    config:
      language: javascript
      repeatable: true
      inputs:
        - { name: found, type: list, source: Each-part-output }
        - { name: parts, type: list, source: parts }
      outputs:
        - { name: opening, type: string }
        - { name: gists, type: string }
      code: |
        function main({ found, parts }) {
          return { opening: parts[0].text.slice(0, 400).toWellFormed(), gists: found.map(({ gist }) => gist).join('\n') };
        }
  - id: head
    type: llm
    name: Sum up the meeting
    config:
      tools: none
      prompt: |
        The notes of a meeting begin:

        <opening>
        {{ opening }}
        </opening>

        This was discussed:

        <discussed>
        {{ gists }}
        </discussed>

        Give the meeting's title, its date, and an overview of two or three sentences. Write in the language of the notes.
      outputs:
        - { name: title, type: string }
        - { name: date, type: string, required: false, description: 'Word for word, if the notes give it' }
        - { name: overview, type: string }
  - id: write
    type: skill
    name: Write the minutes
    config:
      skill: write.js
      args:
        title: '{{ title }}'
        date: '{{ date }}'
        overview: '{{ overview }}'
        parts: '{{ parts }}'
        remarks: '{{ remarks }}'
        found: '{{ Each-part-output }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Write-the-minutes-output }}'
edges:
  - { source: start, target: read }
  - { source: read, target: each }
  - { source: each, target: gists }
  - { source: gists, target: head }
  - { source: head, target: write }
  - { source: write, target: end }
