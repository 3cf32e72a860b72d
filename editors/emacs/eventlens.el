;;; eventlens.el --- Events in text and Markdown, through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Load this file from your init file.  Eglot comes with Emacs 29, and
;; is a package for earlier versions.

;;; Code:

(require 'eglot)

(add-to-list 'eglot-server-programs '((markdown-mode gfm-mode) . ("eventlens" "lsp")))
;; Last, so that modes derived from `text-mode' keep their own servers.
(add-to-list 'eglot-server-programs '(text-mode . ("eventlens" "lsp")) t)

(defun eventlens-ensure ()
  "Start Eglot in a text or Markdown file, but not in mail, Org or TeX."
  (when (and buffer-file-name (memq major-mode '(text-mode markdown-mode gfm-mode)))
    (eglot-ensure)))

(add-hook 'text-mode-hook #'eventlens-ensure)

(provide 'eventlens)
;;; eventlens.el ends here
