export default {
  title: 'Safety',
  sandbox: {
    on: 'The sandbox is on',
    onText: 'A skill’s programs can use only the files that you attach, and must ask before they go online.',
    weaker:
      'On Windows the sandbox is weaker. A skill’s programs can read the files of other runs and shared folders, and a determined one can go online unasked. Run only skills that you trust.',
    off: 'The sandbox is not working',
    offText:
      'Until it works, each program that a skill wants to run asks you first, and can then reach all your files.',
    setUp: 'Set up the sandbox',
    byHand: 'Or set it up yourself',
    mention: 'The sandbox is not working on this computer, so programs ask before they run.',
    why: 'See how to fix it',
  },
  grants: {
    title: 'What skills may always do',
    none: 'Nothing yet. When you answer a skill with “Always”, it is listed here.',
    host: 'Reach {target}',
    path: 'Read {target}',
    apply: 'Apply its changes to your files without asking',
    channel: 'Answer questions as a channel',
    server: 'Start a connector’s program',
    tool: 'Use “{tool}” of the connector “{connector}”',
    revoke: 'Revoke',
    revokeNamed: 'Revoke for {skill}: {what}',
  },
  secrets: {
    title: 'Saved secrets',
    none: 'None yet. A skill that needs a key or password asks for it on its page.',
    keychain: 'For {skill} · In this computer’s keychain',
    memory: 'For {skill} · Kept only until you quit: this computer has no keychain',
    remove: 'Remove',
    removeNamed: 'Remove {name} of {skill}',
    removeText:
      'Skillbook forgets it. To use it again, you will have to enter it on the skill’s page, or under Connectors.',
  },
  space: {
    title: 'Storage',
    files: 'Files of runs',
    filesHint: 'Copies of attachments, and logs. Results are always kept.',
    examples: 'Example files',
    examplesHint: 'Copies made by “Try with an example”, unless a run or automation still needs them.',
    undo: 'Undo copies',
    undoHint: 'Your files as they were before runs changed them.',
    free: 'Free up',
    freeNamed: 'Free up: {name}',
    confirmTitle: 'Give up Undo for past runs?',
    confirmText:
      'This deletes the earlier versions of the files that runs edited or deleted. No past run can be undone afterwards. Your files stay as they are now.',
    confirm: 'Give up Undo',
  },
  unasked: {
    title: 'Apply changes without asking',
    hint: 'Its changes to the files that you attach take effect with no review. You can still undo them.',
  },
};
