import { app, BrowserWindow, type BrowserWindowConstructorOptions, nativeImage, nativeTheme, screen } from 'electron';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WindowNotice } from '../api/types.ts';
import { packageRoot } from '../base/locations.ts';
import { iconPath } from './icons.ts';
import { sendNotice } from './ipc.ts';
import { showTextMenu } from './menu.ts';
import { openPageSession, pageUrl } from './pages.ts';

const MAIN_SIZE = { width: 1180, height: 780, minWidth: 860, minHeight: 560 };
const APPROVAL_SIZE = { width: 420, height: 380, minWidth: 360, minHeight: 280 };
const SCREEN_MARGIN = 16;
const SAVING_MS = 5000;

/** The page's own background, shown until it has painted. */
const background = () => (nativeTheme.shouldUseDarkColors ? '#17171b' : '#ffffff');

/** The main window and the small approval window. Closing either destroys it, which frees its memory. */
export class Windows extends EventEmitter<{ change: []; approvalDismissed: [] }> {
  main: BrowserWindow | undefined;
  #approval: BrowserWindow | undefined;
  #mainLoaded: Promise<unknown> = Promise.resolve();
  #count = 0;
  readonly #session = openPageSession();

  constructor() {
    super();
    nativeTheme.on('updated', () => this.#all.forEach((window) => window.setBackgroundColor(background())));
  }

  get isMainInFront(): boolean {
    // X11 can leave the focus with a window that has been minimised.
    return this.main !== undefined && this.main.isFocused() && !this.main.isMinimized();
  }

  /** Without a route, an open window stays where it is. */
  async showMain(route?: string): Promise<void> {
    if (process.platform === 'darwin') app.focus({ steal: true });
    const { main } = this;
    if (!main) return this.#openMain(route ?? '/');
    if (main.isMinimized()) main.restore();
    main.show();
    await this.#mainLoaded;
    if (route && !main.isDestroyed()) sendNotice(main.webContents, { topic: 'navigate', route });
  }

  showApproval(): void {
    if (this.#approval) return;
    const { x, y, width, height } = screen.getPrimaryDisplay().workArea;
    const window = (this.#approval = this.#create({
      ...APPROVAL_SIZE,
      x: x + width - APPROVAL_SIZE.width - SCREEN_MARGIN,
      y: y + height - APPROVAL_SIZE.height - SCREEN_MARGIN,
      title: 'Skillbook needs you',
      show: false,
      alwaysOnTop: true,
      minimizable: false,
      maximizable: false,
      fullscreenable: false,
    }));
    window.removeMenu();
    window.on('closed', () => {
      if (this.#approval !== window) return;
      this.#approval = undefined;
      this.emit('approvalDismissed');
    });
    // It leaves the keyboard alone, so that someone typing elsewhere cannot answer by accident.
    window.showInactive();
    void this.#load(window, '/approval');
  }

  closeApproval(): void {
    const window = this.#approval;
    this.#approval = undefined;
    window?.destroy();
  }

  /** A page first gets a moment to save what is being edited. */
  async closeAll(): Promise<void> {
    this.closeApproval();
    const { main } = this;
    if (!main) return;
    const closed = once(main, 'closed');
    main.close();
    await Promise.race([closed, sleep(SAVING_MS)]);
    this.main?.destroy();
  }

  tell(notice: WindowNotice): void {
    for (const window of this.#all) sendNotice(window.webContents, notice);
  }

  /** Shows how many requests are open on the dock or taskbar icon, and in the title. */
  showCount(count: number): void {
    this.#count = count;
    app.setBadgeCount(count);
    this.main?.setTitle(count ? `(${count}) Skillbook` : 'Skillbook');
    if (process.platform !== 'win32') return;
    const overlay = count ? nativeImage.createFromPath(iconPath('overlay')) : null;
    this.main?.setOverlayIcon(overlay, `${count} waiting for you`);
  }

  get #all(): BrowserWindow[] {
    return [this.main, this.#approval].filter((window) => window !== undefined).filter((each) => !each.isDestroyed());
  }

  #openMain(route: string): void {
    const { width, height } = screen.getPrimaryDisplay().workAreaSize;
    const size = { ...MAIN_SIZE, width: Math.min(MAIN_SIZE.width, width), height: Math.min(MAIN_SIZE.height, height) };
    const window = (this.main = this.#create({ ...size, title: 'Skillbook', autoHideMenuBar: true }));
    const changed = () => this.emit('change');
    window.on('focus', changed).on('blur', changed).on('minimize', changed).on('restore', changed);
    window.on('closed', () => {
      this.main = undefined;
      changed();
    });
    this.showCount(this.#count);
    this.#mainLoaded = this.#load(window, route);
  }

  #create(options: BrowserWindowConstructorOptions): BrowserWindow {
    const window = new BrowserWindow({
      ...options,
      icon: iconPath('app'),
      backgroundColor: background(),
      webPreferences: {
        session: this.#session,
        preload: join(packageRoot, 'out', 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: process.platform === 'darwin',
      },
    });
    window.on('page-title-updated', (event) => event.preventDefault());
    window.webContents.on('context-menu', (_, clicked) => showTextMenu(window, clicked));
    // A page holds no state of its own. Reloading only once keeps a page that always crashes from looping.
    window.webContents.once('render-process-gone', () => setImmediate(() => window.isDestroyed() || window.reload()));
    return window;
  }

  /** Loading fails where the window is closed first. */
  #load(window: BrowserWindow, route: string): Promise<unknown> {
    return window.loadURL(pageUrl(route)).catch(() => {});
  }
}
