"""The Streamlit shell: sessions, the model panel, and the stage that shows scenes."""
