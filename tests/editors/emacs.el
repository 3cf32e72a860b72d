;;; emacs.el --- Uses the Eglot configuration  -*- lexical-binding: t -*-

(package-initialize)
(load (expand-file-name "editors/emacs/eventlens.el" (getenv "REPOSITORY")))

(defun wait-for (what condition)
  (let ((deadline (+ (float-time) 300)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Never happened: %s" what))
      (accept-process-output nil 0.05))))

(defun shown ()
  (mapconcat (lambda (note)
               (format "%s: %s"
                       (buffer-substring (flymake-diagnostic-beg note) (flymake-diagnostic-end note))
                       (flymake-diagnostic-text note)))
             (flymake-diagnostics) "\n"))

(find-file "a.txt")
(run-hooks 'post-command-hook)
(wait-for "Eglot" #'eglot-managed-p)
(flymake-start)
(wait-for "an event" (lambda () (string-match-p "killed: .*life\\.die" (shown))))

(search-forward "kil")
(let ((actions (jsonrpc-request
                (eglot-current-server) :textDocument/codeAction
                (list :textDocument (eglot--TextDocumentIdentifier)
                      :range (list :start (eglot--pos-to-lsp-position) :end (eglot--pos-to-lsp-position))
                      :context '(:diagnostics [] :only ["quickfix.eventlens.reject"]))
                :timeout 300)))
  ;; After a blocking request, Emacs 28 leaves what came with the reply unread until more arrives.
  (jsonrpc-async-request (eglot-current-server) :workspace/executeCommand
                         (plist-get (aref actions 0) :command) :timeout 300))
(wait-for "the rejection" (lambda () (not (string-match-p "life\\.die" (shown)))))
