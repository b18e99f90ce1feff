export interface NotificationCheck {
  shown: boolean;
  /** Whether notifications here can carry Approve and Reject. */
  buttons: boolean;
  /** Why it was not shown, and how to mend that, in plain words. */
  advice?: string;
  /** Whether `openNotificationSettings` leads anywhere on this system. */
  canOpenSettings: boolean;
}

/** What only a desktop can do. Dialogs resolve empty when cancelled. */
export interface DesktopHost {
  choosePaths(kind: 'file' | 'files' | 'folder'): Promise<string[]>;
  /** In its usual program. A file that would be run, not viewed, is shown in its folder instead. */
  openPath(path: string): Promise<void>;
  revealPath(path: string): Promise<void>;
  /** Asks where, and resolves with the copy's path. */
  saveCopy(path: string): Promise<string | undefined>;
  /** Only http, https and mailto. */
  openUrl(url: string): Promise<void>;
  testNotification(): Promise<NotificationCheck>;
  openNotificationSettings(): Promise<void>;
  startsAtLogin(): Promise<boolean>;
  setStartAtLogin(on: boolean): Promise<void>;
  /** Brings up the main window at a route of the renderer. */
  showWindow(route: string): Promise<void>;
}
