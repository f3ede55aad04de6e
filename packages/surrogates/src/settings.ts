export { checkSettings, oneOf, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
