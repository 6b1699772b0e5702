import { randomId } from "../../share/random-id.ts";
import type { FileTable } from "../../share/scenario.ts";
import { fileTable, listStoredFiles, removeStoredFile, type StoredFile, storeFile } from "../../share/stored-files.ts";
import type { Slice } from "./store.ts";

export interface FilesSlice {
  readonly storedFiles: readonly StoredFile[];
  /** Dropped or picked, and waiting for the import dialog, which shows the first. */
  readonly incoming: readonly { readonly id: string; readonly file: File }[];
  refreshFiles(): Promise<void>;
  offerFiles(files: Iterable<File>): void;
  nextIncoming(): void;
  /** Rejects, and changes nothing, if the browser cannot store it. */
  keepFile(file: StoredFile): Promise<void>;
  /** Lets queries read a stored file, in place of any other table of its name. */
  attachFile(file: StoredFile): void;
  removeFile(table: string): Promise<void>;
}

export const createFilesSlice: Slice<FilesSlice> = (set, get) => {
  const filesOtherThan = (table: string): FileTable[] =>
    get().scenario.data.files.filter((file) => file.schema !== undefined || file.table !== table);

  return {
    storedFiles: [],
    incoming: [],

    async refreshFiles() {
      try {
        const { files, problems } = await listStoredFiles();
        set({ storedFiles: files });
        for (const problem of problems) get().reportProblem(`${problem}. It is left untouched.`);
      } catch (error) {
        get().reportProblem(`This browser does not let Planground keep files: ${(error as Error).message}`);
      }
    },

    offerFiles: (files) =>
      set({ incoming: [...get().incoming, ...Array.from(files, (file) => ({ id: randomId(), file }))] }),
    nextIncoming: () => set({ incoming: get().incoming.slice(1) }),

    async keepFile(file) {
      await storeFile(file);
      await get().refreshFiles();
      get().attachFile(file);
    },

    attachFile: (file) => get().setData({ files: [...filesOtherThan(file.table), fileTable(file)] }),

    async removeFile(table) {
      await removeStoredFile(table);
      await get().refreshFiles();
      get().setData({ files: filesOtherThan(table) });
    },
  };
};
