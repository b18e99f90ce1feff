name: Turn into a flow
description: Rewrites a skill, or a job that went well, as a flow, and mends it until it passes the validator.
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: material
          type: string
          description: The skill's instructions, or the story of the job
  - id: draft
    type: llm
    name: Draw the flow
    config:
      tools: none
      retries: 4
      outputs:
        - name: workflow
          type: string
          description: The whole workflow.yaml
      prompt: |
        Rewrite the job below as a flow. Keep every step, rule and approval that it has, and add none.

        <job>
        {{ material }}
        </job>

        A flow is YAML with `name`, `description`, `nodes` and `edges`. A node is {id, type, name, config}. An edge is
        {source, target, source_handle}. It has one start and an end, and no circles. Steps that do not need each other
        may both follow one node, and then run at once. A variable's name between double curly braces puts its value
        into a text. Write a variable only where a node that always runs earlier gives it.

        The types, each with its config:
        - start: inputs, a list of {name, type, description}. Types are string, int, float, list, dict, file, and folder,
          which is the list of its files.
        - llm: prompt; outputs, a list like inputs; files, variables that name files to show; tools, one of none, read
          and all (all can write files, run commands and search the web). It sees only its own prompt, so put there
          every rule and value that it needs.
        - code: language: javascript; code, which defines main({...}) and returns an object; inputs, a list of {name,
          type, source}; outputs. Use it for sums and checks. If it throws, the llm node before it is asked again.
        - if: conditions, a list of {variable, operator, value}, with equals, does not equal, contains, is empty, >, >=, <
          or <=. It needs one edge with source_handle if, and one with else.
        - for: list_source; body, with nodes and edges but no start, end or for; collect, a list of variables. The body
          sees item. A node named Rows gives Rows-output, a list of records.
        - ask: question. The person approves, or the flow stops.
        - skill: skill, a skill's name or the path of one of this skill's own files; input. A node named Find gives
          Find-output.
        - table: rows, a variable; path, ending in .xlsx.
        - end: summary, the result for the person.
  - id: check
    type: skill
    name: Check it
    config:
      skill: check.js
      args:
        workflow: '{{ workflow }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Check-it-output }}'
edges:
  - { source: start, target: draft }
  - { source: draft, target: check }
  - { source: check, target: end }
