import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { InboxRequest } from '../inbox/types.ts';
import type { Automation } from '../runs/automations/types.ts';
import type { RunSummary } from '../runs/types.ts';
import { iconPath } from './icons.ts';
import type { Act } from './request-view.ts';
import { type MenuEntry, trayMenu, waitingText } from './tray-menu.ts';

const isMac = process.platform === 'darwin';
const iconFor = (count: number) => iconPath(isMac ? 'trayTemplate' : count > 0 ? 'tray-waiting' : 'tray');

export class TrayIcon {
  readonly #tray = new Tray(iconFor(0));
  readonly #perform: (act: Act) => void;
  #shown = '';

  constructor(perform: (act: Act) => void) {
    this.#perform = perform;
    // On macOS a click opens the menu.
    if (!isMac) this.#tray.on('click', () => perform({ type: 'open' }));
  }

  update(requests: InboxRequest[], runs: RunSummary[], automations: Automation[]): void {
    const menu = trayMenu(requests, runs, automations);
    // Setting the menu closes it on some desktops, so that is done only for a change.
    const description = JSON.stringify(menu);
    if (description === this.#shown) return;
    this.#shown = description;
    const count = requests.length;
    this.#tray.setImage(iconFor(count));
    this.#tray.setToolTip(count > 0 ? `Skillbook: ${waitingText(count)}` : 'Skillbook');
    if (isMac) this.#tray.setTitle(count > 0 ? String(count) : '');
    this.#tray.setContextMenu(Menu.buildFromTemplate(menu.map((entry) => this.#item(entry))));
  }

  destroy(): void {
    this.#tray.destroy();
  }

  #item(entry: MenuEntry): MenuItemConstructorOptions {
    if (entry === 'separator') return { type: entry };
    const { label, act, submenu } = entry;
    if (submenu) return { label, submenu: submenu.map((inner) => this.#item(inner)) };
    return act ? { label, click: () => (act === 'quit' ? app.quit() : this.#perform(act)) } : { label, enabled: false };
  }
}
