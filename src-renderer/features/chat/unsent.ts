import { reactive } from 'vue';

const unsent = new Map<string, { text: string; attachments: string[] }>();

/** What has been typed into a conversation and not sent. It outlives the page. */
export function unsentIn(id: string) {
  const message = unsent.get(id) ?? reactive({ text: '', attachments: [] });
  unsent.set(id, message);
  return message;
}
