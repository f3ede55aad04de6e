export { readFileLimited, writeFileAtomic } from '@kolmo/io/files';
