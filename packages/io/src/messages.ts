export * from '@kolmo/kernel/messages';
