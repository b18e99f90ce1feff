import { createRouter, createWebHashHistory } from 'vue-router';
import { invoke } from './shared/bridge.ts';

async function welcomeFirst() {
  const preferences = await invoke('preferences.get', {}).catch(() => undefined);
  return preferences?.welcomed === false ? '/welcome' : true;
}

/** A `bare` route has no sidebar. */
export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/', component: () => import('./features/home/HomePage.vue'), beforeEnter: welcomeFirst },
    { path: '/welcome', component: () => import('./features/welcome/WelcomePage.vue'), meta: { bare: true } },
    { path: '/library', component: () => import('./features/library/LibraryPage.vue') },
    { path: '/library/:id(.+)', component: () => import('./features/library/SkillPage.vue'), props: true },
    { path: '/discover', component: () => import('./features/discover/DiscoverPage.vue') },
    { path: '/runs', component: () => import('./features/runs/RunsPage.vue') },
    { path: '/runs/:id', component: () => import('./features/runs/RunPage.vue'), props: true },
    { path: '/inbox/:id?', component: () => import('./features/inbox/InboxPage.vue'), props: true },
    { path: '/approval', component: () => import('./features/inbox/ApprovalPage.vue'), meta: { bare: true } },
    { path: '/chat/:id', component: () => import('./features/chat/ChatPage.vue'), props: true },
    { path: '/studio', component: () => import('./features/studio/StudioPage.vue') },
    { path: '/studio/new', component: () => import('./features/scaffold/NewSkillPage.vue') },
    { path: '/studio/flow/:id(.+)', component: () => import('./features/flows/FlowPage.vue'), props: true },
    { path: '/studio/skill/:id(.+)', component: () => import('./features/editor/EditorPage.vue'), props: true },
    { path: '/automations', component: () => import('./features/automations/AutomationsPage.vue') },
    { path: '/settings', component: () => import('./features/settings/SettingsPage.vue') },
    { path: '/:unknown(.*)', redirect: { path: '/' } },
  ],
});
