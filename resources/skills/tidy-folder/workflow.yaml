name: Tidy folder
description: Sort a messy folder into subfolders, and give unclear files clear names. Nothing is deleted or overwritten, and your folder changes only once you accept the plan.
tags: [files, organise, rename]
nodes:
  - id: start
    type: start
    name: Start
    config:
      inputs:
        - name: folder
          type: folder
          description: Such as Downloads or Desktop.
        - name: sort_by
          type: string
          description: Or by client, by project, or folders that you name.
          default: What each file is about
        - name: names
          type: string
          options: [Rename unclear files, Keep every name]
          default: Rename unclear files
        - name: subfolders
          type: string
          options: [Leave them as they are, Tidy their files too]
          default: Leave them as they are
  - id: look
    type: skill
    name: Look at the files
    config:
      skill: look.js
      args:
        files: '{{ folder }}'
        root: '{{ folder-path }}'
        subfolders: '{{ subfolders }}'
      outputs:
        - { name: overview, type: string }
        - { name: existing, type: string }
        - { name: batches, type: list }
  - id: plan
    type: llm
    name: Choose the folders
    config:
      tools: none
      prompt: |
        Choose a few folders to sort these files into: at least 2, and at most 12. Sort by: {{ sort_by }}.
        Give each a short name, in the language of the files. Use a folder that exists where it fits.

        Folders that exist: {{ existing }}

        <files>
        {{ overview }}
        </files>
      outputs:
        - name: folders
          type: list
          fields:
            - { name: name, type: string }
  - id: name
    type: code
    name: Check the folders
    config:
      language: javascript
      repeatable: true
      inputs:
        - { name: folders, type: list, source: folders }
      outputs:
        - { name: choices, type: list }
      code: |
        function main({ folders }) {
          const choices = [...new Set(folders.map(({ name }) => name.trim()))];
          if (choices.length === 0) throw new Error('Name at least one folder.');
          return { choices };
        }
  - id: each
    type: for
    name: Each group of files
    config:
      list_source: batches
      parallel: 4
      collect: [item, places]
      body:
        nodes:
          - id: place
            type: llm
            name: Place the files
            config:
              tools: none
              prompt: |
                Put every one of these files into one of these folders: {{ choices }}. Sort by: {{ sort_by }}.
                For a file marked "unclear name", also give a short new name that says what its text is about, in the language of that text.

                <files>
                {{ item.list }}
                </files>
              outputs:
                - name: places
                  type: list
                  fields:
                    - { name: number, type: int, description: The file's number in the list }
                    - { name: folder, type: string, description: One of the folders }
                    - { name: new_name, type: string, required: false, description: Only for an unclear name }
          - id: check
            type: code
            name: Count them
            config:
              language: javascript
              repeatable: true
              inputs:
                - { name: files, type: list, source: item.files }
                - { name: places, type: list, source: places }
                - { name: choices, type: list, source: choices }
              outputs:
                - { name: placed, type: int }
              code: |
                function main({ files, places, choices }) {
                  const faults = files.flatMap((_, index) => {
                    const own = places.filter(({ number }) => number === index + 1);
                    if (own.length !== 1) return `File ${index + 1} must be listed exactly once.`;
                    const isChoice = choices.some((name) => name.toLowerCase() === own[0].folder.trim().toLowerCase());
                    return isChoice ? [] : `"${own[0].folder}" is not one of the folders.`;
                  });
                  if (faults.length > 0) throw new Error(faults.join(' '));
                  return { placed: files.length };
                }
        edges:
          - { source: place, target: check }
  - id: move
    type: skill
    name: Move the files
    config:
      skill: move.js
      args:
        files: '{{ folder }}'
        root: '{{ folder-path }}'
        subfolders: '{{ subfolders }}'
        names: '{{ names }}'
        choices: '{{ choices }}'
        placed: '{{ Each-group-of-files-output }}'
  - id: end
    type: end
    name: End
    config:
      summary: '{{ Move-the-files-output }}'
edges:
  - { source: start, target: look }
  - { source: look, target: plan }
  - { source: plan, target: name }
  - { source: name, target: each }
  - { source: each, target: move }
  - { source: move, target: end }
